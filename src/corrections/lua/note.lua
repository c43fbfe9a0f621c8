--[[
  Notes a change for the tenant's catalogs to follow, in the script that makes it. changed-texts.ts reads the note.
  Arguments, after the prefix: the names of the tenant's catalogs, the due-set of all notes, the ids of the tenant's
  notes, the tenant, and an id for this one.
]]
local changes = {}

local function changed(pair, fingerprint)
  changes[pair] = changes[pair] or {}
  table.insert(changes[pair], fingerprint)
end

local function noteChanges()
  local catalogs, notes, ids, tenant, id = unpack(ARGV, 2, 6)
  if not next(changes) or redis.call('EXISTS', catalogs) == 0 then return end
  local note = { id = id, tenant = tenant, changes = {} }
  for pair, fingerprints in pairs(changes) do
    local from, to = string.match(pair, '(%S+) (%S+)')
    table.insert(note.changes, { from = from, to = to, fingerprints = fingerprints })
  end
  redis.call('ZADD', notes, 0, cjson.encode(note))
  redis.call('SADD', ids, id)
end
