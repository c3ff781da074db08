-- For scripts that end an outage.
local REDRAW_WITHIN, REDRAW_LENGTHS = 600, 20

-- The deadlines that tables show are now too early by the outage's length. That matters for those which are near.
local function redraw_soon(start, now)
  local last_waiting = tonumber(call('ZRANGE', K.TO_REDRAW, -1, -1, 'WITHSCORES')[2]) or now
  local up_to = math.max(last_waiting, now + math.max(REDRAW_WITHIN, REDRAW_LENGTHS * (now - start)))
  call('ZRANGESTORE', K.TO_REDRAW, K.TIMERS, '(' .. exact(now), exact(up_to), 'BYSCORE')
end

-- Old outages go by their age when this one began, as no table could be given anything while it lasted.
local function record_outage(list, start, now, suffix)
  call('RPUSH', list, exact(start) .. ' ' .. exact(now) .. suffix)
  call('PERSIST', list)
  while tonumber(string.match(call('LINDEX', list, 0), ' (%S+)')) < start - given.kept_for do
    call('LPOP', list)
  end
  redraw_soon(start, now)
end
