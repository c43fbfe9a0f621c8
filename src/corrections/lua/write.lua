--[[
  Stores corrections. Gives for each what became of it and, with `reports`, its present revision.
  Keys: the tenant's corrections, and those of note.lua.
  Arguments: the prefix; those of note.lua; 1 to store none if one is in conflict, and to give revisions; then nine for
  each correction: its id, the version that it replaces or '', its time or '', 1 if it yields to a later one, its digest,
  "from to", its JSON, the fields and words for :index, and the fields for :similar.
]]
--@include corrections.lua
--@include note.lua

local MAX_FILED = 6
local reports = ARGV[7] == '1'

-- Saying again what is stored is never a conflict, so a call can be repeated.
local function isInConflict(old, replaces, digest)
  return replaces ~= '' and tonumber(replaces) ~= (old and old.version or 0) and not (old and old.digest == digest)
end

local function file(key, field, word, most)
  local words = wordsBut(key, field, word)
  table.insert(words, word)
  redis.call('HSET', key, field, table.concat(words, ' ', math.max(1, #words - most + 1)))
end

local function write(id, replaces, at, yields, digest, pair, json, indexed, filed)
  local old = present(id)
  if old and old.digest == digest then return 'unchanged', old.revision end
  if isInConflict(old, replaces, digest) then return 'conflict' end
  -- Files state times to the second.
  if old and yields == '1' and tonumber(at) + 1000 <= old.at then return 'outdated' end

  if old then
    addToHistory(id, old.revision)
    count(old.pair, -1)
  end
  local version = (old and old.version or string.match(redis.call('HGET', history, id) or '0', '^%d+')) + 1
  local revision = table.concat({ version, at ~= '' and at or string.format('%d', now()), digest, pair, json }, ' ')
  redis.call('HSET', entries, id, revision)
  redis.call('ZADD', order, redis.call('INCR', ARGV[1] .. ':sequence'), id)
  count(pair, 1)
  for field, word in string.gmatch(indexed, '(%S+) (%S+)') do
    file(index, field, word, math.huge)
    changed(pair, field)
  end
  for field in string.gmatch(filed, '%S+') do file(similar, field, id, MAX_FILED) end
  return old and 'changed' or 'added', revision
end

local outcomes = {}
if reports then
  -- Nothing is written yet. The others' outcomes only put a conflict at its own index.
  for at = 8, #ARGV, 9 do
    if isInConflict(present(ARGV[at]), ARGV[at + 1], ARGV[at + 4]) then
      table.insert(outcomes, { 'conflict' })
      return outcomes
    end
    table.insert(outcomes, { 'unchanged' })
  end
end
outcomes = {}
for at = 8, #ARGV, 9 do
  -- With `reports`, conflicts are ruled out above, and one text may come twice.
  local outcome, revision = write(ARGV[at], reports and '' or ARGV[at + 1], unpack(ARGV, at + 2, at + 8))
  table.insert(outcomes, { outcome, reports and revision or nil })
end
noteChanges()
return outcomes
