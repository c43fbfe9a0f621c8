--[[
  Makes keys unusable for 0.1.0.
  Keys and arguments: those keys.
]]
--@include migration.lua

for _, key in ipairs(ARGV) do fence(key) end
