FROM python:3.12-slim

WORKDIR /src
COPY . .
RUN pip install --no-cache-dir . && useradd --create-home crowdlink

USER crowdlink
WORKDIR /home/crowdlink
EXPOSE 8000
CMD ["crowdlink", "serve", "--host", "0.0.0.0", "--port", "8000"]
