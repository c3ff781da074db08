-- Replaces the message of a feed's entry, if that is still there. An empty one removes it.
local feed = K.FEED .. given.player
local old = call('ZRANGEBYSCORE', feed, given.number, given.number)[1]
local new = old and string.match(old, '^%[%d+,"%w*",%a+,') .. given.message .. ']'
if old and given.message == '' then
  call('ZREM', feed, old)
elseif new and new ~= old then
  -- Added first, as a feed that was empty for a moment would lose its expiry.
  call('ZADD', feed, given.number, new)
  call('ZREM', feed, old)
end
return 1
