--[[
  Takes back staged revisions and their lines of the log. Gives nil if the log no longer ends as the caller saw it.
  Keys: those of writing.lua, `:log`, `:shelves` and the locales' cells.
  Arguments: those of writing.lua, the log's last line, what sorts after every flag, then a locale key and a place with
  its version for each line.
]]
--@include writing.lua

local lastLine, afterFlags = ARGV[3], ARGV[4]
if redis.call('LINDEX', log, -1) ~= lastLine then return nil end
for i = 5, #ARGV, 2 do
  local localeKey, revision = ARGV[i], ARGV[i + 1]
  redis.call('ZREMRANGEBYLEX', key .. localeKey, '[' .. revision, '(' .. revision .. afterFlags)
  if redis.call('EXISTS', key .. localeKey) == 0 then redis.call('SREM', localeKeys, localeKey) end
  redis.call('RPOP', log)
end
return 1
