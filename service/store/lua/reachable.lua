-- Notes a channel's proof, if one is given, and ends its outage, if it has one.
-- uses outages.lua
-- uses proofs.lua
local now = given.now

if given.proven > 0 then
  local stored, latest, usable, pending, given_at = call('HGET', K.PROVEN, given.prefix), 0, 0
  if stored then
    latest, usable, pending, given_at = read_proof(stored)
  end
  if latest > now + 1 then -- The host's clock has stepped back.
    latest, usable, pending, given_at = 0, 0, nil, nil
  end
  latest = math.max(latest, given.proven)
  -- A proof that is still pending stays, or under a steady backlog none would ever become usable.
  local parts = {exact(latest), exact(usable), exact(pending or latest), exact(given_at or now)}
  call('HSET', K.PROVEN, given.prefix, table.concat(parts, ' '))
end

local open = call('HGET', K.CUT_OFF, given.prefix)
if not open then
  return 0
end
call('HSET', K.HEARTBEAT, 'reachable:' .. given.prefix, exact(now))
call('HDEL', K.CUT_OFF, given.prefix)
local since = tonumber(string.match(open, '^%S+'))
if since < now then
  record_outage(K.CHANNEL_OUTAGES, since, now, ' ' .. given.prefix)
end
return 1
