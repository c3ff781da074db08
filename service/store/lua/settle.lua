-- Ends the lease on a chat: its message is done with, or is to be tried again.
-- uses entries.lua
local now, chat = given.now, given.chat
local outbox, pace = K.OUTBOX .. chat, K.PACE .. chat
local due = now
-- If our message is no longer first, our lease lapsed and another worker holds the chat. Ending that
-- worker's lease would get the next message sent twice, and in turn every one after it.
local is_ours = call('LINDEX', outbox, 0) == given.entry

-- A turn waits for its notice, so an outbox that holds one is kept for as long as that turn is open.
local function set_expiry()
  for _, entry in ipairs(call('LRANGE', outbox, 0, -1)) do
    if is_awaited_notice(header(entry)) then
      return call('PERSIST', outbox)
    end
  end
  if call('TTL', outbox) == -1 then
    call('EXPIRE', outbox, given.outbox_kept)
  end
end

-- When the chat would be free at its steady pace. A time too far ahead is from before the clock stepped back.
local function booked_until()
  local booked = tonumber(call('HGET', pace, 'booked')) or now
  return booked > now + given.burst * given.steady_gap + given.longest_gap and now or math.max(now, booked)
end

if given.outcome == 'retry' and is_ours then
  local wait = given.wait
  if wait < 0 then
    wait = math.min(60, 0.25 * 2 ^ math.min(10, call('HINCRBY', pace, 'failures', 1)))
  end
  due = now + wait
  call('HDEL', pace, 'taken')
  call('EXPIRE', pace, 600 + math.ceil(wait))
  set_expiry()
elseif given.outcome ~= 'retry' then
  call('LREM', outbox, 1, given.entry)
  call('HDEL', pace, 'failures', 'taken')
  if given.outcome == 'sent' and given.gap > 0 then
    local booked = booked_until() + given.steady_gap
    due = math.max(now + given.gap, booked - (given.burst - 1) * given.steady_gap)
    -- Until then, one more message would use up the burst.
    local tight_until = booked - (given.burst - 2) * given.steady_gap - given.gap
    call('HSET', pace, 'booked', exact(booked), 'free_at', exact(due), 'tight_until', exact(tight_until))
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
    call('HSET', record, 'told:' .. given.turn, given.notice .. ' ' .. exact(now + given.arrives_within))
  elseif is_ours and call('HEXISTS', record, 'told:' .. given.turn) == 0 then
    call('HDEL', record, 'sent:' .. given.turn)
  end
end

if given.outcome == 'sent' then
  call('HDEL', K.FAILING, given.lane)
elseif given.outcome == 'retry' and given.failure ~= '' then
  local count = tonumber(string.match(call('HGET', K.FAILING, given.lane) or '0', '^%d+')) + 1
  call('HSET', K.FAILING, given.lane, string.format('%d %s %s', count, exact(now), given.failure))
end

if call('EXISTS', outbox) == 0 then
  set_due(given.lane, chat, nil)
elseif is_ours then
  set_due(given.lane, chat, due)
end
for name, value in pairs(given.memos) do
  if value == '' then
    call('DEL', K.MEMO .. name)
  else
    call('SET', K.MEMO .. name, value, 'EX', given.memos_kept)
  end
end
for _, counter in ipairs(given.counters) do
  call('HINCRBY', K.METRICS, counter, 1)
end
return given.wakes and wake('deliver') or 0
