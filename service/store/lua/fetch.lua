local found = {}
for n, key in ipairs(given.keys) do
  found[n] = call('HGETALL', key)
end
return found
