--[[
  Adds revisions of the next version, where no reader looks yet. With a commit, it then makes that version the newest,
  announces it and releases the lease. Gives nil if Redis has lost an earlier step of this write.
  Keys: those of writing.lua, the head, `:log`, `:shelves`, `:versions`, `:settings`, the locales' cells, the tenant's
  names and the due collections.
  Arguments: those of writing.lua, the due collections, this one's member there, the channel, the wait before the filler
  checks for a dead writer, the log's expected length, the commit as JSON or '', then a locale key, a revision and a
  line of the log for each cell.
]]
--@include ../../redis/lua/due-set.lua
--@include writing.lua

local dueSet, member, channel, checkInMs, logLength, commitJson = unpack(ARGV, 3, 8)
if logLengthOf(key) ~= tonumber(logLength) then return nil end
local commit = commitJson ~= '' and cjson.decode(commitJson)
if commit and tonumber(redis.call('HGET', key, 'version') or 0) ~= commit.version - 1 then return nil end

local listed = {}
for i = 9, #ARGV, 3 do
  local localeKey = ARGV[i]
  if not listed[localeKey] then
    redis.call('SADD', localeKeys, localeKey)
    listed[localeKey] = true
  end
  redis.call('RPUSH', log, ARGV[i + 2])
  redis.call('ZADD', key .. localeKey, 0, ARGV[i + 1])
end
if not commit then
  makeDueBy(dueSet, member, now() + checkInMs)
  return 1
end

redis.call('HSET', key .. ':versions', commit.version, commit.record)
if commit.settings then redis.call('ZADD', key .. ':settings', commit.version, commit.settings) end
redis.call('HSET', key, 'version', commit.version, 'logEnd', logLengthOf(key), 'counts', commit.counts)
redis.call('SADD', commit.namesKey, commit.name)
makeDueBy(dueSet, member, now())
redis.call('PUBLISH', channel, commit.announcement)
leave(key .. ':writing', token)
return 1
