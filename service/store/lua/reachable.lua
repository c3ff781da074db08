-- Ends a channel's outage, if it has one.
-- uses outages.lua
local open = call('HGET', K.CUT_OFF, given.prefix)
if not open then
  return 0
end
call('HSET', K.HEARTBEAT, 'reachable:' .. given.prefix, exact(given.now))
call('HDEL', K.CUT_OFF, given.prefix)
local since = tonumber(string.match(open, '^%S+'))
if since < given.now then
  record_outage(K.CHANNEL_OUTAGES, since, given.now, ' ' .. given.prefix)
end
return 1
