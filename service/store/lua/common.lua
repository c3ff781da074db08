-- Put in front of every script, after OF_THE_PROCESSES, which scripts.py makes of keys.py.
local unpack = unpack or table.unpack
local given -- The argument of the run in hand.

-- A key's type, its time to live and its values.
local function contents_of(key)
  local kind = redis.call('TYPE', key).ok
  local values = kind == 'hash' and redis.call('HGETALL', key)
    or kind == 'list' and redis.call('LRANGE', key, 0, -1)
    or kind == 'string' and {redis.call('GET', key)}
    or kind == 'zset' and redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
    or kind == 'set' and redis.call('SMEMBERS', key)
  return {kind, redis.call('PTTL', key), values or {}}
end

-- Whether RESTORING, IMPORTING, EXPORTING or CUT_OFF exists. They seldom do, so one EXISTS answers for all.
local has_rare_key
local function rarely_exists(key)
  if has_rare_key == nil then
    has_rare_key = redis.call('EXISTS', K.RESTORING, K.IMPORTING, K.EXPORTING, K.CUT_OFF) > 0
  end
  return has_rare_key and redis.call('EXISTS', key) == 1
end

-- Whether a recovery or an import holds back the work.
local function is_held()
  return rarely_exists(K.RESTORING) or rarely_exists(K.IMPORTING)
end

local READS = ' EXISTS GET HGET HGETALL HMGET KEYS LINDEX LLEN LPOS LRANGE MGET SISMEMBER TTL TYPE '
  .. 'ZCARD ZCOUNT ZRANGE ZRANGEBYSCORE ZSCORE '

local function is_among(words, word)
  return string.find(words, ' ' .. word .. ' ', 1, true) ~= nil
end

local is_exporting
local function save_for_export(key)
  if not is_among(OF_THE_PROCESSES, string.match(key, '^[^:]*:[^:]*:?') or '') then
    is_exporting = is_exporting or rarely_exists(K.EXPORTING)
    if is_exporting and redis.call('HEXISTS', K.EXPORTING, key) == 0 then
      redis.call('HSET', K.EXPORTING, key, cjson.encode(contents_of(key)))
    end
  end
end

-- `redis.call`, but while an export runs, a key is saved as it was before it is first changed.
local function call(verb, ...)
  if has_rare_key ~= false and is_exporting ~= false and not is_among(READS, verb) then
    for _, key in ipairs(verb == 'DEL' and {...} or {(...)}) do
      save_for_export(key)
    end
  end
  return redis.call(verb, ...)
end

-- A full Redis refuses only a script's first write, and never one that deletes.
local function allow_writes_when_full()
  call('DEL', K.CLAIM .. 'nothing')
end

-- Lua would print a Unix time with too few digits.
local function exact(number)
  return string.format('%.6f', number)
end

local function first_score(key)
  return tonumber(call('ZRANGE', key, 0, 0, 'WITHSCORES')[2])
end

-- Wakes a job that is waiting for work. Returns 1 if there is none, so that the caller must enqueue one.
local function wake(queue)
  if call('RPUSH', K.WAKE_UP .. queue, 1) > 1 then
    call('LPOP', K.WAKE_UP .. queue)
  end
  return call('SET', K.JOB_ACTIVE .. queue, 1, 'NX', 'EX', 3) and 1 or 0
end

-- Marks the queue's job as running and clears its wake-up call, as the job has seen all the work there is.
-- While it is busy the mark may lapse. A spare job is then enqueued, which becomes the next one.
local function clear_wake_up(queue)
  call('SET', K.JOB_ACTIVE .. queue, 1, 'EX', 3)
  call('DEL', K.WAKE_UP .. queue)
end

-- Sets when a chat may next be taken. With no moment, removes the chat, which has nothing left to send.
local function set_due(lane, chat, moment)
  if moment then
    call('ZADD', K.LANE .. lane, exact(moment), chat)
    call('ZADD', K.AWAITED .. lane, 'XX', exact(moment), chat)
  else
    call('ZREM', K.LANE .. lane, chat)
    call('ZREM', K.AWAITED .. lane, chat)
  end
end

local function arrival_of(entry)
  return string.match(entry, '^%[%d+,([^,]+)')
end

-- Lists an inbox in READY by the arrival of its first input, or with none removes it.
local function mark_ready_by(name, first)
  if first then
    call('ZADD', K.READY, arrival_of(first), name)
  else
    call('ZREM', K.READY, name)
  end
end

local function mark_ready(name)
  mark_ready_by(name, call('LINDEX', K.INBOX .. name, 0))
end

-- The moment up to which timers may fire: not past the oldest input that waits, nor into an outage.
local function horizon(now, oldest_input, up_until)
  return is_held() and 0 or math.min(now, oldest_input or now, up_until and up_until + given.gap or now)
end

local function is_open_turn(code, turn)
  local open = call('HMGET', K.TABLE .. code, 'turns', 'turn')
  return string.find(open[1] or ',' .. (open[2] or '') .. ',', ',' .. turn .. ',', 1, true) ~= nil
end

