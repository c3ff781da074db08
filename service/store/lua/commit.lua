-- For each inbox, all or nothing: its work counts only if the input and every record are as the worker read them.
-- uses writers.lua
local unpack = unpack or table.unpack

local function is_current(work)
  if work.consumed > 0 and call('LINDEX', K.INBOX .. work.inbox, 0) ~= work.first then
    return false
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

-- An LTRIM caps the list that the command before it has pushed to, and is seldom needed.
local function run(commands)
  local length
  for _, command in ipairs(commands) do
    if command[1] ~= 'LTRIM' then
      length = call(unpack(command))
    elseif length + tonumber(command[3]) > 0 then
      call(unpack(command))
      if string.find(command[2], K.OUTBOX, 1, true) == 1 then
        call('HINCRBY', K.METRICS, 'outbox_overflows', 1)
      end
    end
  end
end

local committed, has_messages = {}, false
for n, work in ipairs(given.works) do
  local inbox = K.INBOX .. work.inbox
  call('ZREM', K.LEASES, work.inbox)
  committed[n] = is_current(work) and 1 or 0
  if committed[n] == 1 then
    call('LTRIM', inbox, work.consumed, -1)
    run(work.commands)
    has_messages = has_messages or work.has_messages
    -- Read afresh, so that an input that arrived meanwhile keeps its mark.
    local waiting = call('LINDEX', inbox, 0)
    if waiting then
      call('ZADD', K.READY, string.match(waiting, '^%[%d+,([^,]+)'), work.inbox)
    else
      call('ZREM', K.READY, work.inbox)
    end
  end
end
return {{committed, has_messages and wake('deliver') or 0}, note_write()}
