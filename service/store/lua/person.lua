-- The key of the record of the player whose address this is: `person_at` in app/storage.py.
local function person_key(address)
  local id = string.match(call('HGET', K.PLAYER .. address, 'd') or '', '"plays_as":"([^"]*)"')
  return K.PLAYER .. (id or address)
end

-- A player is blocked if any address of theirs is.
local function is_blocked(address)
  if call('EXISTS', K.BLOCKED) == 0 then
    return false
  end
  for other in string.gmatch(call('HGET', person_key(address), 'd') or '', '"address":"([^"]*)"') do
    if call('SISMEMBER', K.BLOCKED, other) == 1 then
      return true
    end
  end
  return call('SISMEMBER', K.BLOCKED, address) == 1
end
