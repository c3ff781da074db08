-- For each of the given feeds, its entries that hold one of the words.
local found = {}
for n, feed in ipairs(given.feeds) do
  found[n] = {}
  for _, entry in ipairs(call('ZRANGE', feed, 0, -1)) do
    for _, word in ipairs(given.words) do
      if string.find(entry, word, 1, true) then
        table.insert(found[n], entry)
        break
      end
    end
  end
end
return found
