-- For scripts that `Rollbacks.run_checked` runs.
local WRITERS_KEPT = 200

-- For a store that lacks this process's last write. Returns 'wiped', or 'went back' and the moment it is at.
local function note_rollback(writer)
  local last_mark = tonumber(call('ZRANGE', K.WRITERS, -1, -1, 'WITHSCORES')[2])
  local last_write = last_mark and last_mark / 1e6 or tonumber(call('HGET', K.HEARTBEAT, 'up_until'))
  local format = tonumber(call('GET', K.FORMAT))
  if (format or 0) < writer.format then
    call('SET', K.FORMAT, writer.format)
  end
  if not (last_mark or format) and call('EXISTS', K.TABLES) == 0 then
    return 'wiped', ''
  end
  local at = exact(math.min(writer.now, last_write or writer.now))
  call('HSET', K.RESTORING, 'at', at, 'after', '')
  return 'went back', at
end

-- Checks that the store still has this process's last mark, and writes the next. After a rollback every
-- process misses its mark, so the first to notice raises `rollbacks`, and the others leave it at that.
local function note_write()
  local writer, finding, at = given.writer, '', ''
  if not writer then
    return {}
  end
  local known, stored = tonumber(writer.mark), tonumber(call('ZSCORE', K.WRITERS, writer.name)) or 0
  local rollbacks = tonumber(call('HGET', K.HEARTBEAT, 'rollbacks')) or 0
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
  return {rollbacks, mark, finding, at}
end
