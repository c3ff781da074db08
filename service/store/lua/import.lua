-- Moves staged keys into place, all at once. Returns what stands in the way, or ''.
-- uses writers.lua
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

-- What the channels have brought and no worker has taken yet, by inbox. It was acknowledged, so it stays.
local function waiting_input()
  local waiting = {}
  for _, inbox in ipairs(call('ZRANGE', K.READY, 0, -1)) do
    waiting[inbox] = {}
    for _, entry in ipairs(call('LRANGE', K.INBOX .. inbox, 0, -1)) do
      if given.kept_inputs[string.match(entry, '{"type":"(%a+)"') or ''] then
        table.insert(waiting[inbox], entry)
      end
    end
  end
  return waiting
end

-- Adds the store's withdrawals to the file's. Those that the file lacks are owed.
local function merge_withdrawals(known)
  for n = 1, #known, 2 do
    if call('ZADD', K.WITHDRAWALS, 'GT', 'CH', known[n + 1], known[n]) == 1 then
      call('ZADD', K.OWED, known[n + 1], known[n])
    end
  end
  for _, member in ipairs(given.standing) do
    call('ZADD', K.OWED, exact(given.now), member)
  end
  call('HSET', K.HEARTBEAT, 'withdrawn', given.store_id)
end

local obstacle = not given.replace and contents()
if obstacle or given.count == 0 then
  return obstacle or ''
end
local staged_keys = call('KEYS', given.stage .. K.PREFIX .. '*')
if #staged_keys ~= given.count or call('EXISTS', given.lifetimes) == 0 then
  return 'unstaged'
end
if given.replace and call('GET', K.IMPORTING) ~= given.stage then
  return 'unstaged'
end
local waiting, withdrawals = waiting_input(), call('ZRANGE', K.WITHDRAWALS, 0, -1, 'WITHSCORES')
-- While the key is the same, the store knows better than the file which browsers still want pushes.
local push_key = call('GET', K.PUSH_KEY)
local keeps_pushes = given.replace and push_key and push_key == call('GET', given.stage .. K.PUSH_KEY)

-- A full Redis refuses a script's first write only, so from here on nothing can fail.
call('HSET', K.HEARTBEAT, 'up_until', exact(given.now), 'outages', given.store_id)
call('DEL', K.EXPORTING, K.IMPORTING, K.RESTORING)
call('DEL', K.WITHDRAWALS, K.OWED)
call('SET', K.FORMAT, given.format)
call('SET', K.STORE_ID, given.store_id)
for _, key in ipairs(given.replace and call('KEYS', K.PREFIX .. '*') or {}) do
  local is_spared = starts_with(key, given.spared) or (keeps_pushes and starts_with(key, {K.PUSH}))
  if starts_with(key, {K.AWAITED}) or not is_spared then
    call('DEL', key)
  end
end
for _, staged in ipairs(staged_keys) do
  local key = string.sub(staged, #given.stage + 1)
  local kind, ttl = call('TYPE', key).ok, call('HGET', given.lifetimes, key)
  if kind == 'set' and key == K.BLOCKED then
    call('SUNIONSTORE', staged, staged, key)
  elseif kind == 'zset' and starts_with(key, {K.LANE}) then
    call('ZUNIONSTORE', staged, 2, staged, key, 'AGGREGATE', 'MIN')
  end
  -- The file's push subscriptions are tied to its key, so that replaces one that the new store has made.
  local is_noted = (kind == 'string' and key ~= K.PUSH_KEY) or (keeps_pushes and starts_with(key, {K.PUSH}))
  if is_noted or (kind ~= 'none' and given.replace and starts_with(key, given.tallies)) then
    -- What a running service has noted, such as its bot's name, is newer than the file.
    call('DEL', staged)
  else
    call('RENAME', staged, key)
    if ttl then
      call('PEXPIRE', key, ttl)
    else
      call('PERSIST', key)
    end
  end
end
for inbox, entries in pairs(waiting) do
  for _, entry in ipairs(entries) do
    if not call('LPOS', K.INBOX .. inbox, entry) then
      call('RPUSH', K.INBOX .. inbox, entry)
    end
  end
  mark_ready(inbox)
end
merge_withdrawals(withdrawals)
-- In this step, so that the workers recover even if the importer is killed.
begin_recovery(given.taken, given.now)
return ''
