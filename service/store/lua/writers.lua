-- For scripts that `Rollbacks.run_checked` runs, and others that find that data was lost.
local WRITERS_KEPT = 200

-- The moment of the last write that the store has.
local function last_write(now)
  local last_mark = tonumber(call('ZRANGE', K.WRITERS, -1, -1, 'WITHSCORES')[2])
  return math.min(now, last_mark and last_mark / 1e6 or tonumber(call('HGET', K.HEARTBEAT, 'up_until')) or now)
end

-- Has the workers recover from the beginning: see workers/recovery.py. Returns the moment that the store is at.
local function begin_recovery(at, now)
  at = exact(math.min(at, tonumber(call('HGET', K.RESTORING, 'at')) or at))
  call('HSET', K.RESTORING, 'id', exact(now), 'at', at, 'step', '', 'after', '')
  has_rare_key = true
  return at
end

-- For a store that lacks this process's last write. Returns 'wiped', or 'went back' and the moment it is at.
local function note_rollback(writer)
  local format = tonumber(call('GET', K.FORMAT))
  if (format or 0) < writer.format then
    call('SET', K.FORMAT, writer.format)
  end
  if not format and call('EXISTS', K.WRITERS, K.TABLES) == 0 then
    return 'wiped', ''
  end
  return 'went back', begin_recovery(last_write(writer.now), writer.now)
end

-- Checks that the store still has this process's last mark, and writes the next. After a rollback every
-- process misses its mark, so the first to notice raises `rollbacks`, and the others leave it at that.
local function note_write()
  local writer, finding, at = given.writer, '', ''
  if not writer then
    return {}
  end
  local known, stored = tonumber(writer.mark), tonumber(call('ZSCORE', K.WRITERS, writer.name)) or 0
  local versions = call('HMGET', K.HEARTBEAT, 'rollbacks', 'withdrawn')
  local rollbacks = tonumber(versions[1]) or 0
  if stored < known and rollbacks <= writer.rollbacks then
    finding, at = note_rollback(writer)
    rollbacks = writer.rollbacks + 1
    call('HSET', K.HEARTBEAT, 'rollbacks', rollbacks)
  end
  if known == 0 then
    call('ZREMRANGEBYRANK', K.WRITERS, 0, -WRITERS_KEPT)
  end
  local mark = string.format('%.0f', math.max(writer.now * 1e6, known + 1, stored + 1))
  call('ZADD', K.WRITERS, mark, writer.name)
  return {rollbacks, mark, finding, at, versions[2] or ''}
end
