-- Leases the next message of each chat that is due, as far as the flood limits allow.
clear_wake_up('deliver')
local now = given.now

local function header(entry)
  local series, code, turn, flags = string.match(entry, '^%[%d+,"[^"]*","([^"]*)","([^"]*)",(%d+),"(%a*)"')
  flags = flags or ''
  return series or '', code, turn, string.find(flags, 'n') ~= nil, string.find(flags, '[px]') ~= nil
end

local function is_outdated(outbox, entry)
  local series, code, turn, is_notice, is_perishable = header(entry)
  if is_perishable and not is_open_turn(code, turn) then
    return true
  end
  if series ~= '' and not is_notice then
    for _, later in ipairs(call('LRANGE', outbox, 1, -1)) do
      local later_series, later_code = header(later)
      -- A fresh card, `card!`, outdates an edit, but not the other way round.
      if later_code == code and (later_series == series or later_series == series .. '!') then
        return true
      end
    end
  end
  return false
end

local function next_entry(outbox)
  local entry = call('LINDEX', outbox, 0)
  while entry and is_outdated(outbox, entry) do
    call('LPOP', outbox)
    entry = call('LINDEX', outbox, 0)
  end
  return entry
end

-- An answer can come before the provider has confirmed the notice, so a typed move counts from here.
local function note_sent(entry)
  local _, code, turn, is_notice = header(entry)
  if is_notice and is_open_turn(code, turn) then
    call('HSETNX', K.TABLE .. code, 'sent:' .. turn, exact(now))
  end
end

local function lease(lane, chat)
  -- A chat may have become awaited while it was leased, or waiting for a retry.
  local due = tonumber(call('ZSCORE', K.LANE .. lane, chat))
  if not due or due > now + 0.000001 then
    return set_due(lane, chat, due)
  end
  local free_at = tonumber(call('HGET', K.PACE .. chat, 'free_at'))
  local entry = next_entry(K.OUTBOX .. chat)
  if not entry then
    set_due(lane, chat, nil)
  elseif free_at and free_at > now then
    set_due(lane, chat, free_at)
  else
    set_due(lane, chat, given.lease_until)
    note_sent(entry)
    return entry
  end
end

local taken, soonest = {}, nil
for _, lane in ipairs(given.lanes) do
  local chats, pace, room = K.LANE .. lane.name, K.PACE .. lane.name, lane.room
  -- `booked` is when the lane would be free if its sends were spread evenly; a burst may run ahead of that.
  local booked = math.max(now, lane.gap > 0 and tonumber(call('GET', pace)) or now)
  local slack = (lane.burst - 1) * lane.gap + 0.000001
  for _, source in ipairs({K.AWAITED .. lane.name, chats}) do
    for _, chat in ipairs(call('ZRANGEBYSCORE', source, '-inf', exact(now), 'LIMIT', 0, room * 4)) do
      if room == 0 or booked - slack > now then
        break
      end
      local entry = lease(lane.name, chat)
      if entry then
        taken[#taken + 1] = {lane.name, chat, entry}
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
return {taken, soonest and exact(soonest) or ''}
