-- A channel's proof says that all which its players sent up to some moment has been stored. It may let a
-- timeout fire only once that input has been worked on, so it is `usable` only after being `pending`.

-- The latest proof, the usable one, and the pending one with the moment at which it was given, if there is one.
local function read_proof(stored)
  local latest, usable, pending, given_at = string.match(stored, '(%S+) (%S+) (%S+) (%S+)')
  if tonumber(given_at) < (first_score(K.READY) or math.huge) then
    return tonumber(latest), tonumber(pending)
  end
  return tonumber(latest), tonumber(usable), tonumber(pending), tonumber(given_at)
end
