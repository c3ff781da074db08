-- For each inbox, all or nothing: its work counts only if the input and every record are as the worker read them.
-- uses entries.lua
-- uses backlog.lua
-- uses writers.lua
local unpack = unpack or table.unpack

local function is_current(work)
  if work.consumed > 0 and call('LINDEX', K.INBOX .. work.inbox, 0) ~= work.first then
    return false
  end
  for n, entry in ipairs(work.forwarded) do
    if call('LINDEX', K.INBOX .. work.inbox, n - 1) ~= entry then
      return false
    end
  end
  if work.must_empty and call('LLEN', K.INBOX .. work.inbox) > work.consumed then
    return false
  end
  for key, version in pairs(work.versions) do
    if (call('HGET', key, 'v') or '') ~= version then
      return false
    end
  end
  return true
end

local function run(commands)
  local length
  for _, command in ipairs(commands) do
    local verb, key = command[1], command[2]
    local is_outbox = string.sub(key, 1, #K.OUTBOX) == K.OUTBOX
    if is_outbox and verb == 'RPUSH' then
      add_message(key, command[3])
    elseif is_outbox and verb == 'EXPIRE' then
      extend_expiry(key, command[3])
    elseif verb ~= 'LTRIM' then
      length = call(unpack(command))
    elseif length + tonumber(command[3]) > 0 then
      -- An LTRIM caps the list that the command before it pushed to. It runs only if that list is too long.
      call(unpack(command))
    end
  end
end

-- Work that was in hand when an import began, or a loss was noticed, is left for afterwards.
local is_held = call('EXISTS', K.IMPORTING, given.is_recovering and K.IMPORTING or K.RESTORING) > 0
local committed, has_messages = {}, false
for n, work in ipairs(given.works) do
  local inbox = K.INBOX .. work.inbox
  if #work.forwarded == 0 then
    call('ZREM', K.LEASES, work.inbox)
  end
  committed[n] = not is_held and is_current(work) and 1 or 0
  if committed[n] == 1 then
    call('LTRIM', inbox, work.consumed, -1)
    run(work.commands)
    has_messages = has_messages or work.has_messages
    -- Read afresh, so that an input that arrived meanwhile keeps its mark.
    mark_ready(work.inbox)
  end
end
return {{committed, has_messages and wake('deliver') or 0}, note_write()}
