-- The queues that have work due.
local queues, now = {}, given.now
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
