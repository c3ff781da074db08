-- Empties a player's feed. For a minute an entry with no message stays, so that the numbers go on rising
-- whatever the clock does: an open stream must find nothing that is as old as what it has sent.
local feed = K.FEED .. given.player
local latest = tonumber(call('ZRANGE', feed, -1, -1, 'WITHSCORES')[2])
if latest then
  local number = string.format('%.0f', latest + 1)
  call('DEL', feed)
  call('ZADD', feed, number, '[' .. number .. ',"",false,null]')
  call('EXPIRE', feed, 60)
  call('PUBLISH', K.FEED, given.player)
end
return 1
