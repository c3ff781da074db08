-- The service is up while every role that has ever run has a fresh heartbeat. A gap in that is an outage.
local now = given.now
call('HSET', K.HEARTBEAT, given.role, exact(now))
for _, role in ipairs({'web', 'worker'}) do
  local last = tonumber(call('HGET', K.HEARTBEAT, role))
  if last and now - last > given.gap then
    return 0
  end
end
local up_until = tonumber(call('HGET', K.HEARTBEAT, 'up_until')) or now
if now - up_until > given.gap then
  call('RPUSH', K.OUTAGES, exact(up_until) .. ' ' .. exact(now))
  call('LTRIM', K.OUTAGES, -given.outages_kept, -1)
  call('EXPIRE', K.OUTAGES, given.kept_for)
end
call('HSET', K.HEARTBEAT, 'up_until', exact(math.max(now, up_until)))
return 1
