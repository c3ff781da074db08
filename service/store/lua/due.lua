-- The clock's tick. Returns the queues that have work due.
local queues, now = {}, given.now

-- A few at a time, the soonest first, and only while the workers keep up with the timers that are due anyway.
local function bring_timers_forward()
  local room = given.redraws - call('ZCOUNT', K.TIMERS, '-inf', exact(now))
  local tables = room > 0 and call('ZPOPMIN', K.TO_REDRAW, room) or {}
  for n = 1, #tables, 2 do
    call('ZADD', K.TIMERS, 'XX', 'LT', exact(now - 0.001), tables[n])
  end
end

if call('EXISTS', K.TO_REDRAW) == 1 then
  bring_timers_forward()
end
local timer = first_score(K.TIMERS)
-- An inbox that was put off is marked +inf, and is due again when its lease has lapsed.
local has_input = call('ZCOUNT', K.READY, '-inf', '(+inf') > 0
  or call('ZCARD', K.READY) > call('ZCOUNT', K.LEASES, '(' .. exact(now), '+inf')
if has_input or (timer and timer <= horizon(now, given.gap)) then
  queues[1] = 'advance'
end
for _, lane in ipairs(given.lanes) do
  if (first_score(K.LANE .. lane) or math.huge) <= now + 1 then
    queues[#queues + 1] = 'deliver'
    break
  end
end
return queues
