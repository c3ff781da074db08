-- Opens a channel's outage, or gives the open one a new reason.
local open = call('HGET', K.CUT_OFF, given.prefix)
local since = open and tonumber(string.match(open, '^%S+')) or given.since
if not open then
  -- Time that the channel's last outage covers is not given back twice.
  since = math.max(since, tonumber(call('HGET', K.HEARTBEAT, 'reachable:' .. given.prefix)) or since)
end
call('HSET', K.CUT_OFF, given.prefix, exact(math.min(since, given.now)) .. ' ' .. given.reason)
return 1
