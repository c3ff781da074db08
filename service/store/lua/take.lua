-- Leases the next message of each chat that is due, as far as the flood limits allow.
-- uses entries.lua
-- uses person.lua
if given.is_job then
  clear_wake_up('deliver')
end
-- In a recovery, what waits may be for someone who has withdrawn, or hold dice that are void.
local is_open = has_messages(given.names) and not rarely_exists(K.RESTORING)
local now = given.now
local EXPENDABLES_AHEAD = 3

local function is_outdated(outbox, message)
  if message.is_perishable and not is_open_turn(message.code, message.turn) then
    return true
  end
  if message.series ~= '' and not message.is_notice then
    for _, later in ipairs(call('LRANGE', outbox, 1, -1)) do
      if outdates(header(later), message) then
        return true
      end
    end
  end
  return false
end

-- Whether to drop a refusal or hint for a game's message behind it. Under a flood limit only a few may go
-- first, and none once the limit is reached.
local function is_in_the_way(outbox, message, tight_until)
  if message.is_expendable and tight_until then
    for ahead, later in ipairs(call('LRANGE', outbox, 1, -1)) do
      if not header(later).is_expendable then
        return ahead > EXPENDABLES_AHEAD or now < tight_until
      end
    end
  end
  return false
end

-- Whether to move a count of reactions behind the game's messages. A newer count may outdate it meanwhile.
local function gives_way(outbox, message)
  if message.is_new_buttons then
    for _, later in ipairs(call('LRANGE', outbox, 1, -1)) do
      if not header(later).is_new_buttons then
        return true
      end
    end
  end
  return false
end

local function next_entry(outbox, tight_until)
  while true do
    local entry = call('LINDEX', outbox, 0)
    local message = entry and header(entry)
    if not entry then
      return nil
    elseif not (is_outdated(outbox, message) or is_in_the_way(outbox, message, tight_until)) then
      if not gives_way(outbox, message) then
        return entry, message
      end
      call('RPUSH', outbox, entry)
    end
    call('LPOP', outbox)
  end
end

local function note_taken(pace, entry, message)
  if is_awaited_notice(message) then
    -- An answer can come before the provider has confirmed the notice, so a typed move counts from here.
    call('HSETNX', K.TABLE .. message.code, 'sent:' .. message.turn, exact(now))
  elseif message.is_expendable then
    call('HSET', pace, 'taken', entry)
    call('EXPIRE', pace, 600)
  end
end

local function lease(lane, chat)
  -- A chat may have become awaited while it was leased, or waiting for a retry.
  local due = tonumber(call('ZSCORE', K.LANE .. lane, chat))
  if not due or due > now + 0.000001 then
    return set_due(lane, chat, due)
  end
  local pace = K.PACE .. chat
  local limits = call('HMGET', pace, 'free_at', 'tight_until')
  local free_at, tight_until = tonumber(limits[1]), tonumber(limits[2])
  if free_at and free_at > now + given.longest_gap then
    -- The host's clock has stepped back.
    call('DEL', pace)
    free_at, tight_until = nil, nil
  end
  local entry, message = next_entry(K.OUTBOX .. chat, tight_until)
  if not entry then
    set_due(lane, chat, nil)
  elseif free_at and free_at > now then
    set_due(lane, chat, free_at)
  else
    set_due(lane, chat, given.lease_until)
    note_taken(pace, entry, message)
    return entry, message.code
  end
end

local function read_memos(names, chat, code)
  local found, memos, parts = {}, {}, {chat = chat, table = code}
  for n, template in ipairs(names) do
    found[n] = {(string.gsub(template, '{(%a+)}', parts))}
    memos[n] = K.MEMO .. found[n][1]
  end
  for n, value in ipairs(#memos > 0 and call('MGET', unpack(memos)) or {}) do
    found[n][2] = value or ''
  end
  return found
end

-- The words that an entry refers to: see store/words.py. A move's messages mostly name the same people.
local known_words = {}
local function read_words(entry)
  local found = {}
  for reference, name, field in string.gmatch(entry, '\239\191\186((%w+:%d+)/(%w+))') do
    known_words[reference] = known_words[reference] or {reference, call('HGET', K.WORDS .. name, field) or ''}
    found[#found + 1] = known_words[reference]
  end
  return found
end

-- The record of whoever has the address now, if the message is for one person alone or too old to say.
local function read_owner(entry)
  local is_personal = string.find(entry, '"reader":"', 1, true) or string.find(entry, '^%[[12],')
  local address = is_personal and string.match(entry, '"to":"([^"]*)"')
  return address and person_at(address) or ''
end

local taken, soonest = {}, nil
for _, lane in ipairs(is_open and given.lanes or {}) do
  local chats, pace, room = K.LANE .. lane.name, K.PACE .. lane.name, lane.room
  -- `booked` is when the lane would be free if its sends were spread evenly; a burst may run ahead of that.
  local booked = math.max(now, lane.gap > 0 and tonumber(call('GET', pace)) or now)
  local slack = (lane.burst - 1) * lane.gap + 0.000001
  if booked - slack > now + given.longest_gap then
    booked = now
  end
  for _, source in ipairs({K.AWAITED .. lane.name, chats}) do
    for _, chat in ipairs(call('ZRANGEBYSCORE', source, '-inf', exact(now), 'LIMIT', 0, room * 4)) do
      if room == 0 or booked - slack > now then
        break
      end
      local entry, code = lease(lane.name, chat)
      if entry then
        local memos = read_memos(lane.memos, chat, code)
        taken[#taken + 1] = {lane.name, chat, entry, memos, read_words(entry), read_owner(entry)}
        room, booked = room - 1, booked + lane.gap
      end
    end
  end
  if lane.gap > 0 and room < lane.room then
    call('SET', pace, exact(booked), 'EX', 60)
  end
  local due = room > 0 and first_score(chats)
  if due then
    soonest = math.min(soonest or math.huge, math.max(due, booked - slack))
  end
end
-- The job is woken only for what falls due before it looks again by itself.
local wakes = not given.is_job and (given.next_look == 0 or (soonest or math.huge) < given.next_look)
return {taken, soonest and exact(soonest) or '', wakes and wake('deliver') or 0}
