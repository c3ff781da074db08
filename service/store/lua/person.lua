-- The JSON of the player whose address this is, or '': as `person_at` in app/storage.py.
local function person_at(address)
  local json = call('HGET', K.PLAYER .. address, 'd') or ''
  local id = string.match(json, '"plays_as":"([^"]*)"')
  return id and (call('HGET', K.PLAYER .. id, 'd') or '') or json
end

-- A player is blocked if any address of theirs is.
local function is_blocked(address)
  if call('EXISTS', K.BLOCKED) == 0 then
    return false
  end
  for other in string.gmatch(person_at(address), '"address":"([^"]*)"') do
    if call('SISMEMBER', K.BLOCKED, other) == 1 then
      return true
    end
  end
  return call('SISMEMBER', K.BLOCKED, address) == 1
end
