-- Adds to the metrics, and to the day's usage.
local day = K.USAGE .. given.day

local function add(key, field, amount)
  if amount > 0 then
    call('HINCRBY', key, field, string.format('%d', amount))
    if call('TTL', key) == -1 then
      call('EXPIRE', key, given.kept)
    end
  end
end

for _, item in ipairs(given.amounts) do
  call('HINCRBYFLOAT', K.METRICS, item[1], item[2])
end
for _, item in ipairs(given.used) do
  add(day, item[1], item[2])
end

if #given.players > 0 then
  local seen, new = K.PLAYED .. given.day, 0
  for _, digest in ipairs(given.players) do
    new = new + call('SADD', seen, digest)
  end
  if call('TTL', seen) == -1 then
    call('EXPIRE', seen, given.players_kept)
  end
  add(day, 'players', new)
end

-- Messages are counted in the metrics as they are sent. Those since the last count go to that count's day.
local sent, fields = 0, call('HGETALL', K.METRICS)
for n = 1, #fields, 2 do
  if string.find(fields[n], 'messages:', 1, true) == 1 then
    sent = sent + tonumber(fields[n + 1])
  end
end
local last = call('HMGET', K.METRICS, 'usage:day', 'usage:messages')
if last[1] then
  add(K.USAGE .. last[1], 'messages', sent - tonumber(last[2]))
end
call('HSET', K.METRICS, 'usage:day', given.day, 'usage:messages', string.format('%d', sent))
return 0
