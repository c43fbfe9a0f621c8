--[[
  What the scripts for corrections share. Their first argument is the tenant's prefix. No key expires.

  Under transplice:tenant:<tenant>:corrections
    :entries    each correction's present revision, by its id
    :history    its earlier revisions, one to a line and the latest first
    :order      the ids, by the number of their last change, which :sequence counts
    :languages  how many corrections there are for each "from to"
    :index      by the fingerprint of a text, the ids of the corrections that may fit it
    :similar    by the fingerprint of a word or two, the ids of the latest corrections that are filed under it

  A revision is "version time digest from to JSON". The digest is of what the correction says.
]]
local entries, history, order = ARGV[1] .. ':entries', ARGV[1] .. ':history', ARGV[1] .. ':order'
local languages, index, similar = ARGV[1] .. ':languages', ARGV[1] .. ':index', ARGV[1] .. ':similar'

local function present(id)
  local revision = redis.call('HGET', entries, id)
  if not revision then return nil end
  local version, at, digest, pair = string.match(revision, '^(%d+) (%d+) (%S+) (%S+ %S+)')
  return { revision = revision, version = tonumber(version), at = tonumber(at), digest = digest, pair = pair }
end

local function addToHistory(id, revision)
  local earlier = redis.call('HGET', history, id)
  redis.call('HSET', history, id, earlier and revision .. '\n' .. earlier or revision)
end

local function count(pair, change)
  if redis.call('HINCRBY', languages, pair, change) == 0 then redis.call('HDEL', languages, pair) end
end

-- The words that a field of :index or :similar holds, but for one.
local function wordsBut(key, field, left)
  local words = {}
  for word in string.gmatch(redis.call('HGET', key, field) or '', '%S+') do
    if word ~= left then table.insert(words, word) end
  end
  return words
end
