-- The clock's tick. Returns the queues that have work due.
-- uses entries.lua
-- uses outages.lua
local queues, now = {}, given.now

-- Makes the timers in TO_REDRAW due: a few a tick, the soonest first, and only while the workers keep up.
local function bring_timers_forward()
  local room = given.redraws - call('ZCOUNT', K.TIMERS, '-inf', exact(now))
  local tables = room > 0 and call('ZPOPMIN', K.TO_REDRAW, room) or {}
  for n = 1, #tables, 2 do
    call('ZADD', K.TIMERS, 'XX', 'LT', exact(now - 0.001), tables[n])
  end
end

-- After the host's clock has stepped back, leases, paces and timers would all wait for it to catch up.
-- Chats become due after `gap` and not at once, so that a send in flight has time to renew its lease.
local function follow_clock_back(last_tick)
  for _, lane in ipairs(given.lanes) do
    call('DEL', K.PACE .. lane)
    for _, chat in ipairs(call('ZRANGEBYSCORE', K.LANE .. lane, exact(now + given.gap), '+inf')) do
      set_due(lane, chat, now + given.gap)
    end
  end
  call('DEL', K.LEASES)
  redraw_until(now, last_tick + REDRAW_WITHIN)
end

local last_tick = tonumber(call('SET', K.LAST_TICK, exact(now), 'GET'))
if last_tick and last_tick - now > given.gap then
  follow_clock_back(last_tick)
end
if call('EXISTS', K.TO_REDRAW) == 1 then
  bring_timers_forward()
end
if rarely_exists(K.RESTORING) then
  return {'advance'}
end
local timer, oldest_input = first_score(K.TIMERS), first_score(K.READY)
-- A postponed inbox is marked +inf, and is due once its lease has lapsed.
local has_input = oldest_input
  and (oldest_input < math.huge or call('ZCARD', K.READY) > call('ZCOUNT', K.LEASES, '(' .. exact(now), '+inf'))
local is_time = timer and timer <= now
  and timer <= horizon(now, oldest_input, tonumber(call('HGET', K.HEARTBEAT, 'up_until')))
if has_input or is_time then
  queues[1] = 'advance'
end
for _, lane in ipairs(has_messages(given.lanes) and given.lanes or {}) do
  if (first_score(K.LANE .. lane) or math.huge) <= now + 1 then
    queues[#queues + 1] = 'deliver'
    break
  end
end
return queues
