--[[
  Makes a version the oldest that can be read, and frees some of what only earlier ones need: the revisions that the
  first lines of the log replaced, those lines, and version records. Gives 1 if it should be called again.
  Keys: those of reading.lua, `:log`, `:settings` and the locales' cells.
  Arguments: those of reading.lua, the version's end in the log, how many records to free at most, what sorts just after
  the version's revisions of a place, the position of the first line, then a locale key and a place for each line.
]]
--@include log.lua
--@include reading.lua

local logEnd, maxRecords, afterVersion, start = tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6], tonumber(ARGV[7])
-- Another process is at the same work.
if start ~= logStartOf(key) then return 0 end

local lines = (#ARGV - 7) / 2
for i = 8, #ARGV, 2 do
  local cells, place = key .. ARGV[i], ARGV[i + 1]
  local kept = redis.call('ZREVRANGEBYLEX', cells, '(' .. place .. afterVersion, '[' .. place, 'LIMIT', 0, 1)[1]
  -- A removal has nothing after its flag, and says nothing once the revisions before it are gone.
  if kept then redis.call('ZREMRANGEBYLEX', cells, '[' .. place, (#kept == #place + #afterVersion and '[' or '(') .. kept) end
end
redis.call('LTRIM', key .. ':log', lines, -1)

local firstRecord = tonumber(redis.call('HGET', key, 'firstRecord') or 1)
local nextRecord = math.min(tonumber(version), firstRecord + maxRecords)
for number = firstRecord, nextRecord - 1 do redis.call('HDEL', key .. ':versions', number) end
local settings = redis.call('ZCOUNT', key .. ':settings', 0, version)
if settings > 1 then redis.call('ZREMRANGEBYRANK', key .. ':settings', 0, settings - 2) end

redis.call('HSET', key, 'oldest', version, 'logStart', start + lines, 'firstRecord', nextRecord)
return ((lines > 0 and start + lines < logEnd) or nextRecord < tonumber(version)) and 1 or 0
