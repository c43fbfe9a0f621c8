--[[
  Gives each cell's last revision up to a version, or false. It stops early once the reply is large.
  Keys: those of reading.lua, and the locales' cells.
  Arguments: those of reading.lua, the reply's size in bytes at which to stop, what sorts just after the version's
  revisions of a place, then a locale key and a place for each cell.
]]
--@include reading.lua

local maxBytes, afterVersion = tonumber(ARGV[4]), ARGV[5]
local found, bytes = {}, 0
for i = 6, #ARGV, 2 do
  local cells, place = key .. ARGV[i], ARGV[i + 1]
  local revision = redis.call('ZREVRANGEBYLEX', cells, '(' .. place .. afterVersion, '[' .. place, 'LIMIT', 0, 1)[1]
  found[#found + 1] = revision or false
  bytes = bytes + #(revision or '')
  if bytes > maxBytes then break end
end
return found
