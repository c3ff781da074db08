-- Ends the lease on a chat: its message is done with, or is to be tried again.
local now, chat = given.now, given.chat
local outbox, pace = K.OUTBOX .. chat, K.PACE .. chat
local due = now
-- If our lease lapsed and the chat has moved on, the lease is another's. Ending it would have the next
-- message sent twice, and that one's second settling would do the same to the one after.
local is_ours = call('LINDEX', outbox, 0) == given.entry

if given.outcome == 'retry' and is_ours then
  local wait = given.wait
  if wait < 0 then
    wait = math.min(60, 0.25 * 2 ^ math.min(10, call('HINCRBY', pace, 'failures', 1)))
    call('EXPIRE', pace, 600)
  end
  due = now + wait
elseif given.outcome ~= 'retry' then
  call('LREM', outbox, 1, given.entry)
  call('HDEL', pace, 'failures')
  if given.outcome == 'sent' and given.gap > 0 then
    local booked = math.max(now, tonumber(call('HGET', pace, 'booked')) or now) + given.steady_gap
    due = math.max(now + given.gap, booked - (given.burst - 1) * given.steady_gap)
    call('HSET', pace, 'booked', exact(booked), 'free_at', exact(due))
    call('EXPIRE', pace, 600)
  end
end

if given.notice_of ~= '' and is_open_turn(given.notice_of, given.turn) then
  local record = K.TABLE .. given.notice_of
  if given.is_capped then
    call('HSET', record, 'capped:' .. given.turn, 1)
  else
    call('HDEL', record, 'capped:' .. given.turn)
  end
  if given.outcome == 'sent' then
    call('HSETNX', record, 'sent:' .. given.turn, exact(now))
    call('HSET', record, 'told:' .. given.turn, given.notice .. ' ' .. exact(now))
  elseif is_ours and call('HEXISTS', record, 'told:' .. given.turn) == 0 then
    call('HDEL', record, 'sent:' .. given.turn)
  end
end

if call('EXISTS', outbox) == 0 then
  set_due(given.lane, chat, nil)
elseif is_ours then
  set_due(given.lane, chat, due)
end
for _, counter in ipairs(given.counters) do
  call('HINCRBY', K.METRICS, counter, 1)
end
return wake('deliver')
