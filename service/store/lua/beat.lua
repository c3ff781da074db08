-- The service is up while every role that has ever run has a fresh heartbeat. A gap in that is an outage.
-- uses outages.lua
-- uses writers.lua
local now = given.now

-- A heartbeat's time. One in the future, from before the clock stepped back, would hide outages and is reset.
local function checked(field, stored)
  local moment = tonumber(stored) or now
  if moment > now + given.gap then
    call('HSET', K.HEARTBEAT, field, exact(now))
    return now
  end
  return moment
end

-- A full Redis refuses only a script's first write, so the heartbeat must be that one.
call('HSET', K.HEARTBEAT, given.role, exact(now))

local noted = note_write()
local last = call('HMGET', K.HEARTBEAT, 'up_until', 'web', 'worker')
local up_until = checked('up_until', last[1])
if now - math.min(checked('web', last[2]), checked('worker', last[3])) > given.gap then
  return {0, noted}
end
if now - up_until > given.gap then
  record_outage(K.OUTAGES, up_until, now, '')
end
call('HSET', K.HEARTBEAT, 'up_until', exact(math.max(now, up_until)))
return {1, noted}
