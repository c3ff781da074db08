-- Whether a browser's page is in view and, if not, whether a push would reach it.
if call('ZCOUNT', K.WATCHING .. given.browser, exact(given.now), '+inf') > 0 then
  return 'attended'
end
return call('EXISTS', K.PUSH .. given.browser) == 1 and 'push' or 'unattended'
