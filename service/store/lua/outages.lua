-- For scripts that end an outage, or find that deadlines have moved.
local REDRAW_WITHIN, REDRAW_LENGTHS = 600, 20

-- Lists every timer up to that moment in TO_REDRAW, for the clock to bring forward. Those listed already stay.
local function redraw_until(now, moment)
  local last_waiting = tonumber(call('ZRANGE', K.TO_REDRAW, -1, -1, 'WITHSCORES')[2]) or now
  call('ZRANGESTORE', K.TO_REDRAW, K.TIMERS, '(' .. exact(now), exact(math.max(last_waiting, moment)), 'BYSCORE')
end

-- Appends an outage, and drops old ones. Their age counts up to this one's start, as no table ran since then.
local function record_outage(list, start, now, suffix)
  call('RPUSH', list, exact(start) .. ' ' .. exact(now) .. suffix)
  call('PERSIST', list)
  call('HSET', K.HEARTBEAT, 'outages', exact(start) .. ' ' .. exact(now) .. suffix)
  while tonumber(string.match(call('LINDEX', list, 0), ' (%S+)')) < start - given.kept_for do
    call('LPOP', list)
  end
  -- The deadlines that tables show are too early by the outage's length, which matters for those that are near.
  redraw_until(now, now + math.max(REDRAW_WITHIN, REDRAW_LENGTHS * (now - start)))
end
