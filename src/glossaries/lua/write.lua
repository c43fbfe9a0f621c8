-- Replaces or deletes a glossary, unless it has changed since the caller read it.
-- ARGV: the tenant's summaries, the glossary's lists, its name, its summary as read ('' for none), the most glossaries
-- that a tenant may have, the new summary ('' to delete), and then each list's revision and text.
-- Gives 'written', 'changed' or 'full'.
local summaries, lists, name, read, most, summary = unpack(ARGV, 1, 6)
local present = redis.call('HGET', summaries, name) or ''
if present == summary then return 'written' end
if present ~= read then return 'changed' end
if present == '' and redis.call('HLEN', summaries) >= tonumber(most) then return 'full' end

redis.call('UNLINK', lists)
if summary == '' then
  redis.call('HDEL', summaries, name)
  return 'written'
end
redis.call('HSET', summaries, name, summary)
for index = 7, #ARGV, 2 do
  redis.call('HSET', lists, ARGV[index], ARGV[index + 1])
end
return 'written'
