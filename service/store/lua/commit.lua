-- For each inbox, all or nothing: its work counts only if the input and every record are as the worker read them.
-- uses entries.lua
-- uses backlog.lua
-- uses writers.lua

-- `entries` are the first of the inbox, up to the one after those that the work consumes.
local function is_current(work, entries)
  if work.consumed > 0 and entries[1] ~= work.first then
    return false
  end
  for _, code in ipairs(work.idle_tables) do
    if call('EXISTS', K.INBOX .. code) == 1 then
      return false
    end
  end
  if work.must_empty and #entries > work.consumed then
    return false
  end
  for key, version in pairs(work.versions) do
    if (call('HGET', key, 'v') or '') ~= version then
      return false
    end
  end
  return true
end

local function is_under(prefix, key)
  return string.sub(key, 1, #prefix) == prefix
end

-- Whether a command can be left out, given the answer to the one before it, which wrote to the same key.
local function is_needless(verb, key, argument, answer)
  if verb == 'LTRIM' then -- It caps a list.
    return answer + tonumber(argument) <= 0
  elseif verb == 'EXPIRE' and is_under(K.WORDS, key) then -- The moment is the same all month.
    return answer == 0
  elseif verb == 'EXPIRE' and is_under(K.OUTBOX, key) then -- One that holds a turn's notice has no expiry.
    return answer ~= 1 and call('TTL', key) < 0
  end
  return verb == 'PERSIST' and is_under(K.OUTBOX, key) and answer == 1
end

local has_input = {} -- By inbox, as this commit leaves it.

local function run(commands)
  local answer
  for _, command in ipairs(commands) do
    local verb, key = command[1], command[2]
    if verb == 'RPUSH' and is_under(K.OUTBOX, key) then
      answer = add_message(key, command[3])
    elseif not is_needless(verb, key, command[3], answer) then
      answer = call(unpack(command))
    end
    if key == K.READY then
      has_input[command[#command]] = true
    end
  end
end

-- Work that was in hand when an import began, or a loss was noticed, is left for afterwards.
local must_wait = rarely_exists(K.IMPORTING) or (not given.is_recovering and rarely_exists(K.RESTORING))
local committed, has_queued = {}, false
for n, work in ipairs(given.works) do
  local inbox = K.INBOX .. work.inbox
  call('ZREM', K.LEASES, work.inbox)
  local entries = call('LRANGE', inbox, 0, work.consumed)
  committed[n] = not must_wait and is_current(work, entries) and 1 or 0
  if committed[n] == 1 then
    if work.consumed > 0 then
      call('LTRIM', inbox, work.consumed, -1)
    end
    has_input[work.inbox] = entries[work.consumed + 1]
    mark_ready_by(work.inbox, has_input[work.inbox])
    run(work.commands)
    has_queued = has_queued or work.has_messages
  end
end
local needs_job = has_queued and given.wakes and wake('deliver') or 0
return {{committed, needs_job, next(has_input) and 1 or 0}, note_write()}
