-- The clock's tick. Returns the queues that have work due.
-- uses older_workers.lua
-- uses outages.lua
local queues, now = {}, given.now

-- A few at a time, the soonest first, and only while the workers keep up with the timers that are due anyway.
local function bring_timers_forward()
  local room = given.redraws - call('ZCOUNT', K.TIMERS, '-inf', exact(now))
  local tables = room > 0 and call('ZPOPMIN', K.TO_REDRAW, room) or {}
  for n = 1, #tables, 2 do
    call('ZADD', K.TIMERS, 'XX', 'LT', exact(now - 0.001), tables[n])
  end
end

-- What was due about now would wait until the clock had caught up. A send in flight gets time to renew its lease.
local function follow_clock_back(last_tick)
  for _, lane in ipairs(given.lanes) do
    call('DEL', K.PACE .. lane)
    for _, chat in ipairs(call('ZRANGEBYSCORE', K.LANE .. lane, exact(now + given.gap), '+inf')) do
      set_due(lane, chat, now + given.gap)
    end
  end
  call('DEL', K.PUT_OFF)
  redraw_until(now, last_tick + REDRAW_WITHIN)
end

local last_tick = tonumber(call('SET', K.LAST_TICK, exact(now), 'GET'))
if last_tick and last_tick - now > given.gap then
  follow_clock_back(last_tick)
end
if call('EXISTS', K.TO_REDRAW) == 1 then
  bring_timers_forward()
end
local timer = first_score(K.TIMERS)
-- An inbox that was put off is marked +inf. It is due when its lease lapses, or at once if another put it off.
local later, put_off = '(' .. exact(now), call('ZCOUNT', K.PUT_OFF, '(' .. exact(now), '+inf')
local has_input = call('ZCOUNT', K.READY, '-inf', '(+inf') > 0
  or call('ZCARD', K.READY) > math.min(put_off, call('ZCOUNT', K.LEASES, later, '+inf'))
  or call('ZCOUNT', K.LEASES, '(' .. exact(now + 2 * given.gap), '+inf') > put_off
if has_input or (timer and timer <= horizon(now, given.gap)) then
  queues[1] = 'advance'
end
local soon = now + 1 + (older_worker_may_hold_messages(now) and OLDER_RETRY or 0)
for _, lane in ipairs(given.lanes) do
  if (first_score(K.LANE .. lane) or math.huge) <= soon then
    queues[#queues + 1] = 'deliver'
    break
  end
end
return queues
