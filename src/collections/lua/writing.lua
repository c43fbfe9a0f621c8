--[[
  The start of every script of a writer. It gives nil, and does nothing, if the lease has passed to another writer.
  Keys: the lease `:writing`.
  Arguments: the collection's key, the writer's token.
]]
--@include lease.lua
--@include log.lua

local key, token = ARGV[1], ARGV[2]
if not holds(key .. ':writing', token) then return nil end
local log = key .. ':log'
-- The set of the locale keys in use.
local localeKeys = key .. ':shelves'
