--[[
  Says whether a part that take-follower.lua leased may now be sent in its request's slot.
  Keys: the provider's and the job's.
  Arguments: those of take-follower.lua.
]]
--@include lone-job.lua

local provider, job = openProvider(ARGV[1]), openJob(ARGV[4], ARGV[5])
return hasProviderToItself(provider, cjson.decode(ARGV[2]), ARGV[3], job) and 1 or 0
