local found = {}
for n, key in ipairs(given.keys) do
  found[n] = call('HMGET', key, 'f', 'v', 'd', 'told')
end
return found
