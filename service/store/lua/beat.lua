-- The service is up while every role that has ever run has a fresh heartbeat. A gap in that is an outage.
-- uses outages.lua
-- uses writers.lua
local now = given.now

-- A heartbeat's time. One in the future, from before the clock stepped back, would hide outages and is reset.
local function last_beat(field)
  local moment = tonumber(call('HGET', K.HEARTBEAT, field))
  if moment and moment > now + given.gap then
    call('HSET', K.HEARTBEAT, field, exact(now))
    return now
  end
  return moment
end

-- A full Redis refuses only a script's first write, so the heartbeat must be that one.
call('HSET', K.HEARTBEAT, given.role, exact(now))

local noted = note_write()
local up_until = last_beat('up_until') or now
if now - math.min(last_beat('web') or now, last_beat('worker') or now) > given.gap then
  return {0, noted}
end
if now - up_until > given.gap then
  record_outage(K.OUTAGES, up_until, now, '')
end
call('HSET', K.HEARTBEAT, 'up_until', exact(math.max(now, up_until)))
return {1, noted}
