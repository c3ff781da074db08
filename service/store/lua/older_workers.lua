-- During a deploy, workers of format 1 run beside ours. They put off what they cannot read: an inbox for 60 s,
-- with its timer, and a message for 30 s. And their timers do not wait for input that they have put off.
local OLDER_RETRY = 30
local LOOK_AT = 500

local function older_worker_seen_within(now, seconds)
  local seen = tonumber(call('HGET', K.HEARTBEAT, 'older_worker'))
  return seen ~= nil and math.abs(now - seen) <= seconds
end

local function older_worker_may_hold_messages(now)
  return older_worker_seen_within(now, OLDER_RETRY + 5)
end

-- To them this is input that has waited since 1970 and is leased, so they fire no timer. Ours ignore it.
-- Once its lease lapses, any worker takes it for a table that is gone, and clears it away.
local function hold_older_timers(now)
  call('ZADD', K.READY, 0, '-')
  call('ZADD', K.LEASES, exact(now + 4), '-')
end

-- A lease that lasts beyond `longest` is a putting off, or from before the host's clock stepped back.
local function take_over_inboxes(now, longest)
  local ours = {}
  for _, name in ipairs(call('ZRANGEBYSCORE', K.PUT_OFF, '(' .. exact(now), '+inf')) do
    ours[name] = true
  end
  for _, name in ipairs(call('ZRANGEBYSCORE', K.LEASES, '(' .. exact(longest), '+inf')) do
    if not ours[name] then
      call('ZREM', K.LEASES, name)
      call('ZADD', K.TIMERS, 'XX', 'LT', exact(now - 0.001), name)
    end
  end
  for _, name in ipairs(call('ZRANGEBYSCORE', K.READY, '+inf', '+inf')) do
    if not ours[name] then
      call('ZREM', K.LEASES, name)
      mark_ready(name)
    end
  end
end

local function take_over_messages(lane, now, lease_until, our_format)
  local from, to = exact(lease_until + 2), exact(now + OLDER_RETRY + 2)
  local waiting = call('ZREVRANGEBYSCORE', K.LANE .. lane, to, from, 'WITHSCORES', 'LIMIT', 0, LOOK_AT)
  for n = 1, #waiting, 2 do
    local chat, due = waiting[n], tonumber(waiting[n + 1])
    local format = tonumber(string.match(call('LINDEX', K.OUTBOX .. chat, 0) or '', '^%[(%d+)')) or 1
    if format > 1 and format <= our_format and tonumber(call('HGET', K.PACE .. chat, 'retry_at')) ~= due then
      set_due(lane, chat, now - 0.001)
    end
  end
end
