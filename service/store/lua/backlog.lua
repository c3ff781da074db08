-- Adding to an outbox in which messages may be waiting. Needs entries.lua.

local function without_id(entry)
  return string.match(entry, '^%[%d+,"[^"]*",(.*)$')
end

-- Whether the same message is waiting already. One that a sender has taken does not count: it may have been read.
local function is_repeat(outbox, entry)
  local taken = call('HGET', K.PACE .. string.sub(outbox, #K.OUTBOX + 1), 'taken')
  for _, waiting in ipairs(call('LRANGE', outbox, -given.outbox_length, -1)) do
    if waiting ~= taken and without_id(waiting) == without_id(entry) then
      return true
    end
  end
  return false
end

-- The message to give up, if any: a refusal or a hint, else an outdated card, else an answer that no game needs.
-- The first is left alone, as it may be on its way.
local function least_needed(outbox, length)
  local entries = call('LRANGE', outbox, math.max(1, length - given.outbox_length), -1)
  local expendables, latest, expendable, outdated, answer = 0, {}, nil, nil, nil
  for n = #entries, 1, -1 do
    local entry, message = entries[n], header(entries[n])
    local series = message.code .. ' ' .. message.series
    local later = latest[series] or latest[series .. '!']
    if message.is_expendable then
      expendables, expendable = expendables + 1, entry
    elseif later and outdates(later, message) then
      outdated = entry
    elseif message.code == '' and not string.find(entry, '{"type":"Secret"', 1, true) then
      answer = entry
    end
    latest[series] = message
  end
  if length > given.outbox_length then
    return expendable or outdated or answer
  end
  return expendables > given.expendables and expendable
end

-- Returns the length that the outbox has reached, or nothing if the message was left out.
local function add_message(outbox, entry)
  local is_expendable = header(entry).is_expendable
  if is_expendable and is_repeat(outbox, entry) then
    return
  end
  local length = call('RPUSH', outbox, entry)
  local unwanted = length > (is_expendable and given.expendables or given.outbox_length)
    and least_needed(outbox, length)
  if unwanted then
    call('LREM', outbox, 1, unwanted)
    call('HINCRBY', K.METRICS, 'outbox_overflows', 1)
  end
  return length
end
