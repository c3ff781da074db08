-- The queues that have work due.
local queues, now = {}, given.now
local timer = first_score(K.TIMERS)
if call('ZCOUNT', K.READY, '-inf', '(+inf') > 0 or (timer and timer <= horizon(now, given.gap)) then
  queues[1] = 'advance'
end
for _, lane in ipairs(given.lanes) do
  if (first_score(K.LANE .. lane) or math.huge) <= now + 1 then
    queues[#queues + 1] = 'deliver'
    break
  end
end
return queues
