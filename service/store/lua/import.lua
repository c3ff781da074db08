-- Moves staged keys into place, all at once. Returns what stands in the way, or ''.
local function contents()
  for _, kind in ipairs({{K.TABLE, 'tables'}, {K.GROUP, 'groups'}, {K.INBOX, 'waiting input'}}) do
    if #call('KEYS', kind[1] .. '*') > 0 then
      return kind[2]
    end
  end
  for _, key in ipairs(call('KEYS', K.PLAYER .. '*')) do
    -- The record of someone who has only said hello expires, and is no loss.
    if call('TTL', key) == -1 then
      return 'players'
    end
  end
end

local function starts_with(key, prefixes)
  for _, prefix in ipairs(prefixes) do
    if string.sub(key, 1, #prefix) == prefix then
      return true
    end
  end
  return false
end

local obstacle = not given.replace and contents()
if obstacle or #given.keys == 0 then
  return obstacle or ''
end
for _, item in ipairs(given.keys) do
  if call('EXISTS', given.stage .. item[1]) == 0 then
    return 'unstaged'
  end
end

-- A full Redis refuses a script's first write only, so from here on nothing can fail.
call('HSET', K.HEARTBEAT, 'up_until', exact(given.now))
call('SET', K.FORMAT, given.format)
call('SET', K.STORE_ID, given.store_id)
for _, key in ipairs(given.replace and call('KEYS', K.PREFIX .. '*') or {}) do
  if starts_with(key, {K.AWAITED}) or not starts_with(key, given.spared) then
    call('DEL', key)
  end
end
for _, item in ipairs(given.keys) do
  local key, ttl = item[1], item[2]
  local staged = given.stage .. key
  local kind = call('TYPE', key).ok
  if kind == 'set' and key == K.BLOCKED then
    call('SUNIONSTORE', staged, staged, key)
  elseif kind == 'zset' and starts_with(key, {K.LANE}) then
    call('ZUNIONSTORE', staged, 2, staged, key, 'AGGREGATE', 'MIN')
  end
  -- The file's push subscriptions are tied to its key, so that replaces one that the new store has made.
  local is_noted = kind == 'string' and key ~= K.PUSH_KEY
  if is_noted or (kind ~= 'none' and given.replace and starts_with(key, given.tallies)) then
    -- What a running service has noted, such as its bot's name, is newer than the file.
    call('DEL', staged)
  else
    call('RENAME', staged, key)
    if ttl == '' then
      call('PERSIST', key)
    else
      call('PEXPIRE', key, ttl)
    end
  end
end
-- Begin the announcement in this step, so that the clock tells the tables even if the importer is killed.
call('HSET', K.RESTORING, 'at', exact(given.taken), 'after', '')
return ''
