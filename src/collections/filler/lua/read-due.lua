--[[
  Gives nothing until a wanted cell is due, and then also the cells that will be due soon, so that they share a request.
  Keys: `:wanted`.
  Arguments: the collection's key, how far ahead "soon" is in milliseconds, how many cells to give at most.
]]
--@include ../../../redis/lua/due-set.lua

local wanted, time = ARGV[1] .. ':wanted', now()
local cell, dueAt = firstDue(wanted)
if not cell or dueAt > time then return {} end
return dueBy(wanted, time + ARGV[2], ARGV[3])
