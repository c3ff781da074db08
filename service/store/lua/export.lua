-- Every key worth keeping, at one instant.
local readers = {
  string = function(key) return {call('GET', key)} end,
  hash = function(key) return call('HGETALL', key) end,
  list = function(key) return call('LRANGE', key, 0, -1) end,
  set = function(key) return call('SMEMBERS', key) end,
  zset = function(key) return call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
}

local left_out = {}
for _, prefix in ipairs(given.left_out) do
  left_out[prefix] = true
end

local found = {}
for _, key in ipairs(call('KEYS', K.PREFIX .. '*')) do
  if not left_out[string.match(key, '^[^:]*:[^:]*:?')] then
    local kind = call('TYPE', key).ok
    if kind ~= 'none' then
      found[#found + 1] = {key, kind, call('PTTL', key), readers[kind](key)}
    end
  end
end
return {call('HGET', K.HEARTBEAT, 'up_until') or '', call('GET', K.STORE_ID) or '', found}
