-- The key of the record of the player whose address this is: `person_at` in app/records.py.
local function person_key(address)
  local id = string.match(call('HGET', K.PLAYER .. address, 'd') or '', '"plays_as":"([^"]*)"')
  return K.PLAYER .. (id or address)
end
