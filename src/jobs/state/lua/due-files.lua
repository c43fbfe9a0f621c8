--[[
  Gives the jobs whose files are to be erased.
  Keys: the jobs that have files.
  Arguments: how many to give at most.
]]
--@include job.lua
--@include ../../../redis/lua/due-set.lua

return dueBy(FILES, now(), ARGV[1])
