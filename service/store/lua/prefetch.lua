-- Reads the records that leased inboxes will most likely need, by following the names in their JSON.
-- It only guesses: a worker fetches what it lacks. At a table of four, the guesses save a typed move 10 round
-- trips, and a batch of 32 of them over 200.
local records, idle_tables, json_at = {}, {}, {}

-- Adds a record to the answer and returns its JSON. Returns nothing if it has been read already.
local function read(key)
  if not json_at[key] then
    local fields = call('HGETALL', key)
    json_at[key], records[#records + 1] = '', {key, fields}
    for n = 1, #fields, 2 do
      if fields[n] == 'd' then
        json_at[key] = fields[n + 1]
      end
    end
    return json_at[key]
  end
end

-- Calls `action` with each value of that field. Decoding the JSON would take several times as long.
local function each_named(json, field, action)
  local label, last = '"' .. field .. '":"', 0
  while json do
    last = select(2, string.find(json, label, last + 1, true))
    if not last then
      return
    end
    action(string.match(json, '^[^"]*', last + 1))
  end
end

local function read_player(id)
  local json = read(K.PLAYER .. id)
  each_named(json, 'plays_as', read_player)
  each_named(json, 'address', read_player)
end

local function read_group(id)
  each_named(read(K.GROUP .. id), 'alias_of', read_group)
end

local function read_table(code)
  local json = read(K.TABLE .. code)
  each_named(json, 'group', read_group)
  each_named(json, 'player', read_player)
end

-- Reads a table to which a chat's input may be forwarded, and notes it if no input waits there.
local function read_destination(code)
  read_table(code)
  if call('EXISTS', K.INBOX .. code) == 0 then
    idle_tables[#idle_tables + 1] = code
  end
end

-- Reads a chat's group or player, and their tables.
local function read_chat(address)
  local is_group = call('EXISTS', K.GROUP .. address) == 1
  local kind, read_one = is_group and K.GROUP or K.PLAYER, is_group and read_group or read_player
  read_one(address)
  local json = json_at[kind .. address]
  local other = string.match(json, '"alias_of":"([^"]*)') or string.match(json, '"plays_as":"([^"]*)')
  json = other and json_at[kind .. other] or json
  for _, pattern in ipairs({'"tables":[%[{]([^%]}]*)', '"duels":%[([^%]]*)'}) do
    for code in string.gmatch(string.match(json, pattern) or '', '"(%w%w%w%w+)"') do
      read_destination(code)
    end
  end
end

local function prefetch(inbox, entries)
  local is_chat = string.find(inbox, ':', 1, true)
  if is_chat then
    read_chat(inbox)
  else
    read_table(inbox)
  end
  for _, entry in ipairs(entries) do
    each_named(entry, 'player', read_player)
    each_named(entry, 'group', read_group)
    if is_chat then
      each_named(entry, 'table', read_destination)
    end
  end
end
